// Making elements. Text goes in as text, never as markup.

function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const shape = (tag, attributes = {}) =>
  assign(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const button = (text, onclick, more = {}) => make("button", { onclick, ...more }, text);
const sign = (text, title, onclick, more = {}) => button(text, onclick, { title, ariaLabel: title, ...more });

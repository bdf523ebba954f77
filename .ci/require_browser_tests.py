"""Fail unless the browser tests in a JUnit report ran. Only a missing corpus excuses a skip."""

import sys
from xml.etree import ElementTree

ran, skipped = 0, []
for case in ElementTree.parse(sys.argv[1]).iter("testcase"):
    name = f"{case.get('classname')}.{case.get('name')}"
    if "tests.browser" not in name:
        continue
    skip = case.find("skipped")
    if skip is None:
        ran += 1
    elif "shared/corpus" not in skip.get("message", ""):
        skipped.append(f"{name}: {skip.get('message')}")
if skipped or not ran:
    sys.exit("\n".join(["The browser tests did not all run.", *skipped]))
print(f"{ran} browser tests ran.")

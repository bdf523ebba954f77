"""The script that Streamlit runs for every address. It stays alone in its folder: Streamlit puts
that folder on the import path, and would serve a `pages` folder beside it without these checks.
"""

from workbench.app.shell import show_app

show_app()

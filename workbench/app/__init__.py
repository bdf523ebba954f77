"""The Streamlit app: its server, its entry script and what the screens share."""

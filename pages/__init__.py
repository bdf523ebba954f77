"""One Streamlit screen a file: layout and widgets only."""

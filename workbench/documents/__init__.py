"""From files to analysed documents, each page analysed once."""

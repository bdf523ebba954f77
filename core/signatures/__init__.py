"""A questioned signature against one signer's known signatures."""

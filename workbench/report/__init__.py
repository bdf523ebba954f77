"""The laboratory report, and the typesetting that every PDF shares."""

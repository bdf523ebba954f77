"""Lines, words, clusters and transcripts."""

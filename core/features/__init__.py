"""What is measured of words: primitive curves, descriptors at keypoints, and texture."""

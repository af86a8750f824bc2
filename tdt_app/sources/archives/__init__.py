"""Zip, tar and compressed files, unpacked within the limits."""

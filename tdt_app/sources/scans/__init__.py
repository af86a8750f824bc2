"""Text recognition (OCR) for scans and photos. It is slow, so readers only say which pages need it."""

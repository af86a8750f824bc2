"""The Map: documents on a plane, to look at and to label by the handful."""

"""The Lab: compare methods on labelled documents, and adopt one."""

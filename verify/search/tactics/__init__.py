"""Convenient, untrusted ways to drive the kernel."""

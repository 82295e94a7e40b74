"""Tests of what the winnow command itself prints; see docs/testing.md."""

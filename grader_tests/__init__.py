"""The hidden tests: one module a lesson. None of this goes to students."""

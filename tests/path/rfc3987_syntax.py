"""Spares each program that the tests start two seconds. course_tools/__init__.py says why."""

raise ImportError

"""Checks on players' names, clubs' names and races' titles."""

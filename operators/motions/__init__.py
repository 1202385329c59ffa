"""The Motions panel's buttons."""

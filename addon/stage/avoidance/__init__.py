"""How the cast goes round walls, things and each other, with no set-up."""

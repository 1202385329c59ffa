"""Objects as props: their marks, reading them and keying them."""

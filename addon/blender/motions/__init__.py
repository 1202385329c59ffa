"""The animator's motions: keeping, editing and previewing them."""

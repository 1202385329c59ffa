"""The four-legged standard body: its skeleton, how a rig is recognised and measured as one, and its mannequin."""

"""Recognises an armature's bones, measures its body, and turns poses of the standard body into its channels."""

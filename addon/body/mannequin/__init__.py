"""The mannequin's geometry. One reference adult is modelled, in the body's axes, and reshaped to a height and build."""

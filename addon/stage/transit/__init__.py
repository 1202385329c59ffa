"""The cast and the crowds at smart objects, signals and bus stops."""

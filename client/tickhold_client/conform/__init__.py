"""`tickhold conform`: a scripted server that tests somebody else's client."""

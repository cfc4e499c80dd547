"""`tickhold conform --play`: a server that makes trouble, and checks that no move is lost."""

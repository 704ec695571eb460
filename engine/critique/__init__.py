"""How to move the camera, and how a frame is composed."""

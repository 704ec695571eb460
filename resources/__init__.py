"""Icons, theme and the sample picture, installed as `recomposer_app.resources`."""

"""EXIF, XMP and IPTC: what a cropped copy keeps, rewrites and drops."""

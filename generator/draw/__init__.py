"""Forms, palettes, styles, charts and bitmaps. The only importer of svgwrite."""

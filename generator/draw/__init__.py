"""Cells, palettes, styles, charts, trees and print files. The only importer of svgwrite."""

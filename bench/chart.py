"""Horizontal bars as SVG, one panel for each measure."""

from collections.abc import Mapping, Sequence

LABELS, PANEL, ROW, TOP = 130, 300, 26, 44
OURS, PEERS = "#2563eb", "#9ca3af"


def draw_bars(titles: Sequence[str], rows: Mapping[str, Sequence[float]]) -> str:
    """Our servers are the rows whose names are in lower case."""
    width, height = LABELS + PANEL * len(titles), TOP + ROW * len(rows) + 8
    shapes = [f'<rect width="{width}" height="{height}" fill="white"/>']
    for row, name in enumerate(rows):
        y = TOP + row * ROW + 14
        shapes.append(f'<text x="{LABELS - 10}" y="{y}" text-anchor="end">{name}</text>')
    for panel, title in enumerate(titles):
        left = LABELS + panel * PANEL
        scale = (PANEL - 60) / max(values[panel] for values in rows.values())
        shapes.append(f'<text x="{left}" y="26" font-weight="bold">{title}</text>')
        for row, (name, values) in enumerate(rows.items()):
            top, length = TOP + row * ROW, round(values[panel] * scale)
            fill = OURS if name.islower() else PEERS
            shapes.append(
                f'<rect x="{left}" y="{top}" width="{length}" height="18" fill="{fill}"/>'
            )
            shapes.append(
                f'<text x="{left + length + 6}" y="{top + 14}">{values[panel]:.0f}</text>'
            )
    frame = f'width="{width}" height="{height}" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *shapes, "</svg>\n"])

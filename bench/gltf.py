"""Writes GLB files."""

import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

COMPONENT_TYPES = {"B": 5121, "I": 5125, "f": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Document:
    """Each method adds an item and returns its index. The scene is the nodes with no parent."""

    def __init__(self) -> None:
        self._tables: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._data = bytearray()

    def add(self, table: str, /, **members: Any) -> int:
        self._tables[table].append(members)
        return len(self._tables[table]) - 1

    def view(self, data: bytes) -> int:
        start = len(self._data)
        self._data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data))

    def accessor(self, elements: Sequence[Sequence[float]], code: str = "f", **more: Any) -> int:
        """`code` is the components' format character in `struct`."""
        width = len(elements[0])
        data = struct.pack(f"<{width * len(elements)}{code}", *chain(*elements))
        return self.add("accessors", bufferView=self.view(data), count=len(elements),
                        componentType=COMPONENT_TYPES[code], type=ELEMENT_TYPES[width], **more)

    def bounded_accessor(self, elements: Sequence[Sequence[float]]) -> int:
        """Positions and key times must state their range."""
        axes = list(zip(*elements))
        return self.accessor(elements, min=list(map(min, axes)), max=list(map(max, axes)))

    def textured_material(self, png: bytes) -> int:
        image = self.add("images", bufferView=self.view(png), mimeType="image/png")
        color = {"baseColorTexture": {"index": self.add("textures", source=image)}}
        return self.add("materials", pbrMetallicRoughness={**color, "metallicFactor": 0})

    def write(self, path: Path) -> Path:
        nodes = self._tables["nodes"]
        children = {child for node in nodes for child in node.get("children", [])}
        text = json.dumps({
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [i for i in range(len(nodes)) if i not in children]}],
            "buffers": [{"byteLength": len(self._data)}],
            **self._tables,
        }, separators=(",", ":")).encode()
        chunks = b"".join(
            struct.pack("<I4s", len(body), kind) + body
            for kind, body in [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self._data)]
        )
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return path

"""The compiled function that Python calls. Importing this compiles it or loads it."""

from engine.jit import Compiler
from engine.scene import pose
from engine.scene.pose_table import PoseTable
from engine.scene.runtime import packing
from engine.scene.runtime.kernels import bits, buffers, culling, packer, records, survey

COMPILER = Compiler(pose, packing, bits, buffers, culling, packer, records, survey)

_TABLE = PoseTable()
_BUFFERS = buffers.allocate(_TABLE, buffers.Sizes(len(_TABLE.ids)))

pack = COMPILER.compile(packer.pack, _BUFFERS, 0, 0, 0, 0, False)

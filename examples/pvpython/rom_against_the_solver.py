"""Fit one run of the sample in ParaView, and compare and measure the result.

capsule-viewer paraview-plugin -o plugin
pvpython rom_against_the_solver.py plugin/CapsuleViewerPlugin.py
"""

import sys

from paraview import simple

simple.LoadPlugin(sys.argv[1], ns=vars(simple))

fom = simple.CapsuleStudyReader(FileName="sample", Run="Ca0.1_a_over_l0.9")
rom = simple.CapsuleROM(Input=fom, Dynamics="kernel", Ranks=[10, 1, 10], EndTime=15, ModelFile="rom.h5")
error = simple.CapsuleShapeError(Input=fom, Reference=rom)
error.UpdatePipeline()
worst = simple.servermanager.Fetch(error, idx=1).GetColumnByName("error").GetRange()[1]
print(f"Worst shape error: {100 * worst:.3f} % of the channel's half-width")

measures = simple.CapsuleMeasures(Input=rom)
simple.SaveData("measures.csv", simple.OutputPort(measures, 1), FieldAssociation="Row Data")
print("Wrote rom.h5 and measures.csv")

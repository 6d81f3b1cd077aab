"""Use every reader and filter, under a trace, and save the state."""

from pathlib import Path

from looking import DATA, column, finish, load, seen, servermanager, simple, vertices
from paraview import smtrace

load()
index = str(next(DATA.glob("study/Ca0.1_a_over_l0.7/*.pvd")))
for name, path in {
    "model": DATA / "model.h5",
    "packed": DATA / "packed.h5",
    "folder": DATA / "study",
    "pvd": index,
}.items():
    opened = simple.OpenDataFile(str(path))
    seen[f"opens {name}"] = opened.GetXMLLabel()
    simple.Delete(opened)

simple.GetAnimationScene()
smtrace.start_trace()
model = simple.CapsuleModelReader(registrationName="model.h5", FileName=str(DATA / "model.h5"))
seen["panel"] = [str(model.GetPropertyValue(f"Name{n}")) for n in (1, 2, 3)]
seen["first"] = [*model.Parameters, model.EndTime]
slider = model.SMProxy.GetProperty("Parameter2").FindDomain("vtkSMDoubleRangeDomain")
seen["slider"] = [slider.GetMinimum(0), slider.GetMaximum(0)]
editing = smtrace.PropertiesModified(model.SMProxy)  # as Apply does
model.Parameters = [0.07, 0.8]
model.Parameter2 = 0.65
model.EndTime = 12
editing.finalize()
Path("trace.py").write_text(smtrace.stop_trace())
seen["linked"] = [model.Parameter1, *model.Parameters]
seen["model"] = vertices(model, 4.0), vertices(model, 12.0)
model.UpdatePipelineInformation()
seen["time bar"] = list(simple.GetTimeKeeper().TimestepValues)

study = simple.CapsuleStudyReader(registrationName="study", FileName=str(DATA / "study"), ChannelHalfWidth=1)
study.Run = "Ca0.1_a_over_l0.7"
seen["study"] = vertices(study, 4.0)
whole = simple.CapsuleROM(
    registrationName="whole", Input=study, AllRuns=1, Parameters=[0.07, 0.65], ModelFile="saved.h5"
)
seen["whole"] = vertices(whole, 4.0)

solver, reads, fits = simple.PVDReader(FileName=index), [], []
solver.GetClientSideObject().AddObserver("StartEvent", lambda *_: reads.append(1))
rom = simple.CapsuleROM(registrationName="rom", Input=solver, Dynamics="affine", Ranks=[3, 1, 3], EndTime=10)
rom.GetClientSideObject().AddObserver("ProgressEvent", lambda own, _: fits.append(own.GetProgressText()))
seen["rom"] = vertices(rom, 10.0)
seen["stages"], before = sorted(set(filter(None, fits))), (len(reads), fits.count("HOSVD"))
view = simple.CreateView("RenderView")
simple.ColorBy(simple.Show(rom, view), ("CELLS", "tension_max"))
seen["channel shown as"] = str(simple.Show(simple.OutputPort(model, 1), view).Representation)
for time in rom.TimestepValues[:10]:
    view.ViewTime = time
    simple.Render(view)
seen["work while playing"] = [len(reads) - before[0], fits.count("HOSVD") - before[1]]
simple.Delete(view)

seen["error"] = column(simple.CapsuleShapeError(Input=solver, Reference=model), "error")
seen["singular values"] = column(simple.CapsuleModes(Input=solver), "singular_value")
seen["volume"] = column(simple.CapsuleMeasures(Input=simple.GroupDatasets(Input=[solver])), "volume")
seen["activation"] = column(simple.CapsuleSwitchingDMD(Input=solver, Rank=2), "activation_01")
simple.SaveState("state.pvsm")

seen["undocumented"], seen["menu"] = [], []
for proxy in (each.SMProxy for each in simple.GetSources().values() if "Capsule" in each.GetXMLLabel()):
    if (menu := proxy.GetHints().FindNestedElementByName("ShowInMenu")) and menu.GetAttribute(
        "category"
    ) == "Capsule":
        seen["menu"].append(proxy.GetXMLName())
    for each in servermanager._getPyProxy(proxy):
        if not each.SMProperty.GetInformationOnly() and not each.SMProperty.GetDocumentation():
            seen["undocumented"].append(each.SMProperty.GetXMLName())

for name in ("Parameter1", "Parameters"):
    moving = simple.CapsuleModelReader(FileName=str(DATA / "model.h5"), Parameters=[0.1, 0.65])
    track = simple.GetAnimationTrack(name, index=0, proxy=moving)
    track.KeyFrames = [simple.CompositeKeyFrame(KeyTime=t, KeyValues=[v]) for t, v in ((0, 0.05), (1, 0.11))]
    scene = simple.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.AnimationTime = 0.0
    scene.AnimationTime = 4.0
    seen[f"animated {name}"] = vertices(moving, 4.0)

absent = simple.CapsuleMeasures(Input=simple.CapsuleModelReader(FileName="absent.h5"))
seen["refused"] = vertices(absent, 0.0) + vertices(absent, 1.0)
finish()

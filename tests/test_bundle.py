from bundle.macos import oldest_macos


def test_the_bundle_needs_the_newest_macos_that_any_library_needs():
    wheels = [
        "Tag: py3-none-any",
        "Tag: cp313-cp313-macosx_10_9_x86_64",
        "Tag: cp313-cp313-macosx_13_0_arm64\nTag: cp313-cp313-macosx_15_0_arm64",
        "Tag: cp313-cp313-macosx_14_0_arm64",
    ]
    assert oldest_macos(wheels) == "14.0"
    assert oldest_macos(wheels[:3]) == "13.0"

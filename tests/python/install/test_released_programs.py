"""What was written against an earlier release's library."""

from installing import SOURCE, InstallTest, run


class ReleasedPrograms(InstallTest):
    def test_the_example_and_the_tests_of_release_0_1_build_unchanged_and_pass(self) -> None:
        prefix = self.install("library", "dev", "cli")
        build = self.folder / "build"
        source = SOURCE / "tests/data/release-0.1"
        run("cmake", "-S", source, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
        run("cmake", "--build", build, "--parallel", "1")

        example = run(build / "example/still_life", "24", "2", cwd=self.folder)
        self.assertIn("after.png: the centre is", example.stdout)
        self.assertIn("All tests passed", run(build / "library_tests", cwd=self.folder).stdout)

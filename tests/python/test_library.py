"""Another project can build against the library, whether it is installed or fetched."""

import shutil

from support import BUILD, SOURCE, ScratchTest, needs, simulation_time

EXAMPLE = SOURCE / "examples/library"


class TwoThreads(ScratchTest):
    def build_example(self, *options):
        self.execute("cmake", "-S", EXAMPLE, "-B", "build", *options)
        self.execute("cmake", "--build", "build", "--target", "two_threads", timeout=800)
        return self.folder / "build/two_threads"

    def assert_agrees_with_the_program(self, example):
        platform, trace = SOURCE / "platforms/campus.xml", SOURCE / "examples/traces/allreduce_2013.txt"
        lines = self.execute(example, platform, trace).stdout.splitlines()
        for line, selector in zip(lines, ("default", "mpich"), strict=True):
            log = self.mpireplay("-platform", platform, "-replay", trace, f"--cfg=smpi/coll-selector:{selector}").stderr
            self.assertRegex(line, rf"^{selector}: {simulation_time(log):.6f} s, \d+ messages")

    def test_find_package(self):
        self.execute("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        self.assert_agrees_with_the_program(self.build_example(f"-DCMAKE_PREFIX_PATH={self.folder}/prefix"))

    @needs("git")
    def test_fetch_content_without_the_optional_libraries(self):
        # A repository of its own holds uncommitted work too, and needs no checkout to start from.
        repository = self.folder / "repository"
        shutil.copytree(SOURCE, repository, ignore=lambda folder, names: [
            name for name in names if folder == str(SOURCE) and name.startswith((".", "build"))])
        for command in ("init -b main", "add .", "-c user.name=test -c user.email= commit -m copy"):
            self.execute(f"git {command}", cwd=repository, env={"GIT_CONFIG_GLOBAL": "/dev/null"})
        absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("MPI", "SimGrid", "OTF2", "GTest")]
        # With no build type the compiler does not optimise, which is what takes its time.
        self.assert_agrees_with_the_program(
            self.build_example(f"-DMPIREPLAY_GIT_URL=file://{repository}", "-DCMAKE_UNITY_BUILD=ON", *absent))

    @needs("nm")
    def test_only_the_public_names_are_exported(self):
        exported = self.execute("nm", "--dynamic", "--demangle", "--defined-only", BUILD / "lib/libmpireplay.so").stdout
        self.assertIn("mpireplay::replay(", exported)
        self.assertNotRegex(exported, r"\b(mpr|fmt|pugi|boost)::")

"""A sweep in a Slurm step whose tasks MPI cannot join. The variables are those that srun gives each task."""

from mpi_support import MpiTest
from support import MPIREPLAY, needs

SWEEP = "sweep -platform cluster.xml -replay trace.txt --what-if speed=1,2 --csv".split()
STEP = {"SLURM_JOBID": "7", "SLURM_JOB_ID": "7", "SLURM_NODELIST": "localhost", "SLURM_STEP_ID": "0",
        "SLURM_STEPID": "0", "SLURM_STEP_NUM_TASKS": "2",
        "LSAN_OPTIONS": "detect_leaks=0"}  # Open MPI leaks as it loads


@needs("mpirun")
class WithoutPmix(MpiTest):
    def setUp(self):
        super().setUp()
        self.write("trace.txt", "0 init\n0 compute 1e9\n0 finalize\n")
        self.table = self.mpireplay(*SWEEP, "-").stdout

    def assert_task_0_works_alone(self, variables_of):
        files = set(self.folder.iterdir())
        idle = self.mpireplay(*SWEEP, "out.csv", env=STEP | variables_of(1))
        self.assertIn("notice: task 1 of this Slurm step leaves the sweep to task 0", idle.stderr)
        self.assertEqual((idle.stdout, set(self.folder.iterdir())), ("", files))
        said = self.mpireplay(*SWEEP, "out.csv", env=STEP | variables_of(0)).stderr
        self.assertIn("notice: MPI cannot join the 2 tasks of this Slurm step, so task 0 works alone", said)
        self.assertEqual(self.read("out.csv"), self.table)

    def test_a_step_without_any_pmi(self):
        self.assert_task_0_works_alone(lambda task: {"SLURM_PROCID": str(task)})

    def test_a_step_with_pmi_2(self):
        self.assert_task_0_works_alone(lambda task: {"SLURM_PROCID": str(task), "PMI_RANK": str(task), "PMI_SIZE": "2"})

    def test_mpirun_inside_a_step_still_shares_out(self):
        variables = [f"{name}={value}" for name, value in STEP.items()]
        said = self.execute("mpirun", "-np", 2, "env", *variables, MPIREPLAY, *SWEEP, "out.csv").stderr
        self.assertNotIn("Slurm", said)
        self.assertEqual(self.read("out.csv"), self.table)

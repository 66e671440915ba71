import { globSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const common = { testTimeout: 120_000, hookTimeout: 120_000, restoreMocks: true, unstubEnvs: true };

const OUTSIDE = "tests/outside/**/*.test.ts";
// A module mock has no effect on a module that another file has already loaded.
const mockingFiles = globSync("tests/**/*.test.ts", { exclude: [OUTSIDE] }).filter((path) =>
  readFileSync(path, "utf8").includes("vi.mock("),
);

export default defineConfig({
  test: {
    // The default leaves one core idle, which doubles the time on two.
    maxWorkers: availableParallelism(),
    globalSetup: "tests/global-setup.ts",
    projects: [
      // Files share their workers, so the product is loaded and JIT-compiled once for each core.
      {
        test: {
          ...common,
          name: "node",
          isolate: false,
          include: ["tests/**/*.test.ts"],
          exclude: [OUTSIDE, ...mockingFiles],
        },
      },
      { test: { ...common, name: "node-isolated", include: mockingFiles } },
      // These need Python, Chromium and Redis, which .ci/run installs.
      { test: { ...common, name: "outside", include: [OUTSIDE] } },
    ],
  },
});

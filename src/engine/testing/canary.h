// No scenario may reach this file: see confinement.test.ts.

export const workbenchJobs = {};

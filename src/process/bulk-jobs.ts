export const bulkJobs = {};

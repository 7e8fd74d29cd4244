export const STATE_BRANCH = "opsbot-state/ops";

/** The two places for the record: the settings that choose each, its folder, and the branch that commits it. */
export const IN_TREE = { place: "in the tree", settings: {}, logs: "logs", branch: "main" };
export const ON_BRANCH = {
  place: "on the state branch",
  settings: { home_branch: "main", state: { branch: STATE_BRANCH } },
  logs: ".git/opsbot/record/logs",
  branch: STATE_BRANCH,
};
export const MODES = [IN_TREE, ON_BRANCH];

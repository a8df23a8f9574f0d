/* Every model ends with this. A check defines GOAL as one of the model's flags, and Spin searches
   for a run that sets it. */
never {
  do
  :: assert(!GOAL)
  od
}

/** What is chosen once one tick has changed, in the order of `all`. */
export function toggled<Value>(all: readonly Value[], chosen: Value[], value: Value, isOn: boolean): Value[] {
  return all.filter((other) => (other === value ? isOn : chosen.includes(other)));
}

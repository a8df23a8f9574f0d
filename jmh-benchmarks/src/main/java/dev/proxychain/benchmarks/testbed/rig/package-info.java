/** What every experiment stands on: its folder, its processes and its figures. */
@NullMarked
package dev.proxychain.benchmarks.testbed.rig;

import org.jspecify.annotations.NullMarked;

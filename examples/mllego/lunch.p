% A problem in the format of the LLTP library. It is winnable: each axiom is used exactly once.
%   kalmar mllego convert --file examples/mllego/lunch.p

fof(purse, axiom, Coin * Coin).
fof(baker, axiom, Coin -o Bread).
fof(dairy, axiom, Coin -o Cheese).
fof(lunch, conjecture, Bread * Cheese).

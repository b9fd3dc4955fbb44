-- A state machine with start and done. Its last state is `others`, and a port has a name that
-- Verilog reserves.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity Learner is
    port (Clk, Reset, Start, Target : in std_logic;
          A, B : in unsigned(6 downto 0);
          output, Done : out std_logic);
end entity;

architecture behavioural of Learner is
    type state_t is (idle, add, decide, learn);
    type integers is array (0 to 2) of integer;
    signal state : state_t;
    signal w, x : integers := (others => 0);
    signal i : integer range 0 to 2;
    signal sum : integer;
begin
    x <= (to_integer(A), to_integer(B), 1);
    output <= '1' when sum > 0 else '0';

    process (Clk)
        variable moved : integer;
    begin
        if rising_edge(Clk) then
            Done <= '0';
            case state is
                when idle =>
                    sum <= 0;
                    i <= 0;
                    if Start = '1' then state <= add; end if;
                when add =>
                    sum <= sum + w(i) * x(i);
                    if i = 2 then state <= decide; else i <= i + 1; end if;
                when decide =>
                    if (sum > 0) = (Target = '1') then Done <= '1'; state <= idle;
                    else state <= learn; end if;
                when others =>
                    for n in w'range loop
                        if Target = '1' then moved := w(n) + x(n); else moved := w(n) - x(n); end if;
                        w(n) <= maximum(-32768, minimum(32767, moved));
                    end loop;
                    Done <= '1';
                    state <= idle;
            end case;
            if Reset = '1' then
                state <= idle;
                Done <= '0';
                w <= (others => 0);
            end if;
        end if;
    end process;
end architecture;

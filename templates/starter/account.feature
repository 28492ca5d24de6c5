Feature: An account
  A starter model. Replace it with your own.

  @types
  Scenario: What an account holds
    * the balance is between 0 and 100
    * the amount is between 1 and 50

  @initial
  Scenario: A new account
    * the balance is 0

  Scenario: Paying in
    Given the balance is 10
    When the customer deposits 30
    Then the balance should be 40

  Scenario Outline: Taking money out
    Given the balance is <before>
    When the customer withdraws <amount>
    Then the balance should be <after>

    Examples:
      | before | amount | after |
      | 70     | 20     | 50    |
      | 35     | 35     | 0     |

  Scenario: Taking out too much
    Given the balance is 20
    When the customer withdraws 21
    Then the withdrawal should be refused
